import {cloneDeep, orderBy} from 'lodash-es';

window.sorted = rows => orderBy(cloneDeep(rows), 'id');
